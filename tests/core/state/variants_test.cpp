// How the alternatives of a variant are named.

#include <forkpoint/detail/hash.hpp>

#include "tests/core/state/states.hpp"

namespace state_test {
namespace {

struct Idle {};
template <class T>
struct Attack {
    T target = 0;
    FORKPOINT_MEMBERS(Attack, target)
};
struct Soldier {
    std::variant<Idle, Attack<std::int8_t>> order;
};
FORKPOINT_FIELDS(Soldier, order)

Soldier attacking(std::int8_t target) {
    return {Attack<std::int8_t>{target}};
}

TEST(Variants, AlternativesAreNamedByTheirTypes) {
    EXPECT_THAT(differences({Soldier{}, attacking(3)}), ElementsAre("type order: {Idle: {}} | {Attack: {target: 3}}"));
    EXPECT_THAT(differences({attacking(3), attacking(4)}), ElementsAre("order.Attack.target: 3 | 4"));
    const State state = attacking(3);
    for (const char* path : {"order.Attack.target", "order.case1.target"}) {
        EXPECT_EQ(forkpoint::detail::find_path(state.value(), path).text(), "3");
    }
}

TEST(Variants, LibraryTypesHavePlainNamesAndRepeatedOnesAreNumbered) {
    using Mixed = std::variant<std::monostate, unsigned char, std::string, std::vector<int>, std::vector<float>>;
    const auto schema = *forkpoint::detail::Schema::parse(forkpoint::detail::schema_of<Mixed>()->text());
    std::vector<std::string> labels;
    for (const auto& field : schema->type(schema->root()).fields) labels.push_back(field.label);
    EXPECT_THAT(labels, ElementsAre("monostate", "unsigned_char", "string", "vector_3", "vector_4"));
}

TEST(Variants, ARecordingWithoutLabelsHasTheSameSchemaIdAndComparesAlike) {
    const std::string unlabelled =
        R"({"fields":[{"name":"order","type":{"fields":[{"name":"case0","type":{"fields":[],"kind":"record"}},)"
        R"({"name":"case1","type":{"fields":[{"name":"target","type":{"kind":"int","width":1}}],"kind":"record"}}],)"
        R"("kind":"variant"}}],"kind":"record"})";
    State earlier = attacking(3);
    EXPECT_EQ(earlier.schema->id(), forkpoint::detail::hash_bytes(forkpoint::detail::bytes_of(unlabelled)));
    earlier.schema = *forkpoint::detail::Schema::parse(unlabelled);
    EXPECT_THAT(differences({earlier, attacking(3)}), IsEmpty());
    EXPECT_THAT(differences({earlier, attacking(4)}), ElementsAre("order.Attack.target: 3 | 4"));
    EXPECT_EQ(earlier.value().json(), State(attacking(3)).value().json());
}

}  // namespace
}  // namespace state_test
