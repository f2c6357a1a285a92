#pragma once

#include <forkpoint/detail/record.hpp>

namespace forkpoint::formats::codec {

/// The sites and schemas of a file being read. An unknown number gives null.
struct Labels {
    std::map<std::uint64_t, detail::SitePtr> sites;
    std::map<std::uint64_t, detail::SchemaPtr> schemas;

    detail::SitePtr site(std::uint64_t number) const { return sites.contains(number) ? sites.at(number) : nullptr; }
    detail::SchemaPtr schema(std::uint64_t number) const {
        return schemas.contains(number) ? schemas.at(number) : nullptr;
    }
};

/// Gives each distinct site and schema of a file being written a number, from `first`. Null is 0.
class LabelNumbers {
public:
    explicit LabelNumbers(std::int64_t first = 1) : first_(first) {}

    std::int64_t of(const detail::SitePtr& site) {
        return site ? number(site_numbers_, {site->file, site->line}, sites_, site) : 0;
    }
    std::int64_t of(const detail::SchemaPtr& schema) {
        return schema ? number(schema_numbers_, schema->text_hash(), schemas_, schema) : 0;
    }

    /// In the order of their numbers.
    const std::vector<detail::SitePtr>& sites() const { return sites_; }
    const std::vector<detail::SchemaPtr>& schemas() const { return schemas_; }

    /// For reading back what was written.
    Labels labels() const {
        Labels all;
        for (const detail::SitePtr& site : sites_) all.sites.emplace(all.sites.size() + first_, site);
        for (const detail::SchemaPtr& schema : schemas_) all.schemas.emplace(all.schemas.size() + first_, schema);
        return all;
    }

private:
    template <class Key, class Label>
    std::int64_t number(std::map<Key, std::int64_t>& numbers, const Key& key, std::vector<Label>& labels,
                        const Label& label) const {
        const auto [entry, added] = numbers.try_emplace(key, std::ssize(labels) + first_);
        if (added) labels.push_back(label);
        return entry->second;
    }

    std::int64_t first_;
    // The keys view the sites that sites_ keeps alive.
    std::map<std::pair<std::string_view, std::uint32_t>, std::int64_t> site_numbers_;
    std::map<std::uint64_t, std::int64_t> schema_numbers_;
    std::vector<detail::SitePtr> sites_;
    std::vector<detail::SchemaPtr> schemas_;
};

}  // namespace forkpoint::formats::codec
