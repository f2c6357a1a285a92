#include "core/session/event_bus.hpp"

#include <fmt/format.h>

#include "core/session/arena.hpp"
#include "core/state/type_names.hpp"

namespace forkpoint::detail {

void EventBus::List::add(Entry entry, ByteView from) {
    for (Slice* slice : {&entry.type, &entry.data}) *slice = append_to(arena, slice->in(from));
    entries.push_back(entry);
}

void EventBus::List::clear() {
    entries.clear();
    arena.clear();
}

Events::Subscription EventBus::add(Subscriber subscriber) {
    const Subscription id{next_subscription_++};
    listeners_.push_back(std::make_unique<Listening>(Listening{id, next_handle_, true, std::move(subscriber)}));
    return id;
}

void EventBus::unsubscribe(Subscription subscription) {
    for (const auto& listener : listeners_) {
        if (listener->id == subscription) listener->active = false;
    }
}

void EventBus::take(const PassView& pass) {
    List& current = tick_list(pass.frame);
    previous_ = current;
    current.clear();
    for (const RawRecord& record : pass.records) {
        if (record.kind != RecordKind::event) continue;
        Entry entry{0, pass.frame, record.schema->get(), record.name, record.data};
        const auto earlier = std::ranges::find_if(previous_.entries, [&](const Entry& old) {
            return old.handle != 0 && old.schema->id() == entry.schema->id() &&
                   std::ranges::equal(old.type.in(previous_.arena), entry.type.in(pass.arena)) &&
                   std::ranges::equal(old.data.in(previous_.arena), entry.data.in(pass.arena));
        });
        if (earlier != previous_.entries.end()) {
            std::swap(entry.handle, earlier->handle);
        } else {
            entry.handle = next_handle_++;
            fresh_.add(entry, pass.arena);
        }
        current.add(entry, pass.arena);
    }
    for (const Entry& old : previous_.entries) {
        if (old.handle != 0) cancelled_.add(old, previous_.arena);
    }
}

void EventBus::settle(Frame tick) {
    List& list = tick_list(tick);
    for (const Entry& entry : list.entries) settled_.add(entry, list.arena);
    list.clear();
}

void EventBus::dispatch() {
    tell(cancelled_, false, true);
    tell(fresh_, false, false);
    tell(settled_, true, false);
    std::erase_if(listeners_, [](const auto& listener) { return !listener->active; });
}

Status EventBus::status() const {
    for (const auto& listener : listeners_) {
        if (!listener->active || listener->served || !listener->missed) continue;
        const Subscriber& wants = listener->subscriber;
        return {Code::invalid_argument,
                fmt::format("the event \"{}\" is emitted with {} but subscribed to with {}, so the listener hears "
                            "nothing: use one type for both",
                            wants.type, type_text(*listener->missed), type_text(*wants.schema))};
    }
    return {};
}

void EventBus::tell(List& list, bool final_only, bool cancelled) {
    for (const Entry& entry : list.entries) {
        for (std::size_t i = 0, count = listeners_.size(); i < count; ++i) {
            Listening& listener = *listeners_[i];
            const Subscriber& wants = listener.subscriber;
            if (!listener.active || wants.final_only != final_only) continue;
            if (wants.type != text_of(entry.type.in(list.arena))) continue;
            if (wants.schema->id() != entry.schema->id()) {
                listener.missed = entry.schema;
                continue;
            }
            listener.served = true;
            if (!final_only && entry.handle < listener.first_handle) continue;
            wants.call(cancelled, entry.handle, entry.frame, entry.data.in(list.arena));
        }
    }
    list.clear();
}

}  // namespace forkpoint::detail
