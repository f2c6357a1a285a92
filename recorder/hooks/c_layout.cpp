#include <forkpoint/c_layout.hpp>

#include "recorder/hooks/c_struct.hpp"

namespace forkpoint {
namespace {

/// These two end a list that contains itself.
constexpr int max_c_layout_depth = 100;
constexpr std::size_t max_c_layout_fields = 100000;

static_assert(FORKPOINT_UNION == static_cast<int>(LayoutKind::choice) &&
              FORKPOINT_WALKED == static_cast<int>(LayoutKind::walked));

class FieldReader {
public:
    explicit FieldReader(std::size_t field_size) : field_size_(field_size) {}

    Status read(const forkpoint_field* list, int depth, std::vector<LayoutField>& out) {
        for (const auto* at = reinterpret_cast<const std::byte*>(list); at; at += field_size_) {
            forkpoint_field field{};
            if (Status status = detail::read_struct(at, field_size_, "options", field); !status) return status;
            if (!field.name) break;
            if (depth > max_c_layout_depth || ++fields_ > max_c_layout_fields) {
                return {Code::limit,
                        fmt::format("the layout has no end at \"{}\"; does it contain itself?", field.name)};
            }
            out.push_back(convert(field));
            if (Status status = read(field.fields, depth + 1, out.back().fields); !status) return status;
        }
        return {};
    }

private:
    static LayoutField convert(const forkpoint_field& field) {
        const bool local = field.kind == FORKPOINT_LOCAL;
        const bool known = field.kind >= FORKPOINT_BOOL && field.kind <= FORKPOINT_WALKED;
        LayoutField converted{.name = field.name,
                              .kind = local ? LayoutKind::bytes : static_cast<LayoutKind>(known ? field.kind : 0),
                              .offset = field.offset,
                              .size = field.size,
                              .count = field.count,
                              .stride = field.stride,
                              .live_count = detail::string_or_empty(field.live_count),
                              .selector = detail::string_or_empty(field.selector),
                              .when = field.when,
                              .fraction_bits = field.fraction_bits,
                              .key = detail::string_or_empty(field.key),
                              .local = local,
                              .bits = field.bits,
                              .first_bit = field.first_bit,
                              .address = field.address,
                              .link = field.link,
                              .walk = field.walk};
        for (const forkpoint_enumerator* each = field.enumerators; each && each->name; ++each)
            converted.enumerators.push_back({each->name, each->value});
        return converted;
    }

    std::size_t field_size_;
    std::size_t fields_ = 0;
};

}  // namespace

Result<Layout> make_layout(std::size_t size, const forkpoint_field* fields, std::size_t field_size) {
    std::vector<LayoutField> read;
    if (Status status = FieldReader(field_size).read(fields, 0, read); !status) return status;
    return Layout::make(size, read);
}

}  // namespace forkpoint
