#pragma once

// The preprocessor's share of FORKPOINT_FIELDS. An entry such as `local(sprite)` is pasted onto a prefix. If that
// names a macro, it yields the entry's form and arguments; otherwise the entry is a plain member.

// clang-format off
#define FORKPOINT_PP_FORM_local(name) ~, (LOCAL, name, ~)
#define FORKPOINT_PP_FORM_skip(name) ~, (SKIP, name, ~)
#define FORKPOINT_PP_FORM_unordered(name) ~, (UNORDERED, name, ~)
#define FORKPOINT_PP_FORM_keyed(name, key) ~, (KEYED, name, key)
#define FORKPOINT_PP_FORM_base(type) ~, (BASE, type, ~)
#define FORKPOINT_PP_SECOND(...) FORKPOINT_PP_SECOND_OF(__VA_ARGS__)
#define FORKPOINT_PP_SECOND_OF(first, second, ...) second
#define FORKPOINT_PP_PARSE(entry) FORKPOINT_PP_SECOND(FORKPOINT_PP_FORM_##entry, (PLAIN, entry, ~), ~)
#define FORKPOINT_PP_CALL(action, parsed) action parsed

// Applies an action to up to 340 entries.
#define FORKPOINT_PP_SCAN(...) FORKPOINT_PP_SCAN3(FORKPOINT_PP_SCAN3(FORKPOINT_PP_SCAN3(FORKPOINT_PP_SCAN3(__VA_ARGS__))))
#define FORKPOINT_PP_SCAN3(...) FORKPOINT_PP_SCAN2(FORKPOINT_PP_SCAN2(FORKPOINT_PP_SCAN2(FORKPOINT_PP_SCAN2(__VA_ARGS__))))
#define FORKPOINT_PP_SCAN2(...) FORKPOINT_PP_SCAN1(FORKPOINT_PP_SCAN1(FORKPOINT_PP_SCAN1(FORKPOINT_PP_SCAN1(__VA_ARGS__))))
#define FORKPOINT_PP_SCAN1(...) FORKPOINT_PP_SCAN0(FORKPOINT_PP_SCAN0(FORKPOINT_PP_SCAN0(FORKPOINT_PP_SCAN0(__VA_ARGS__))))
#define FORKPOINT_PP_SCAN0(...) __VA_ARGS__
#define FORKPOINT_PP_PARENS ()
#define FORKPOINT_PP_COMMA() ,
#define FORKPOINT_PP_SEMICOLON() ;
#define FORKPOINT_PP_PLUS() + // NOLINT(bugprone-macro-parentheses)
#define FORKPOINT_PP_EACH(action, between, ...) FORKPOINT_PP_SCAN(FORKPOINT_PP_NEXT(action, between, __VA_ARGS__))
#define FORKPOINT_PP_NEXT(action, between, entry, ...) \
    FORKPOINT_PP_CALL(action, FORKPOINT_PP_PARSE(entry)) \
    __VA_OPT__(between() FORKPOINT_PP_AGAIN FORKPOINT_PP_PARENS(action, between, __VA_ARGS__))
#define FORKPOINT_PP_AGAIN() FORKPOINT_PP_NEXT

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define FORKPOINT_PP_VISIT(form, name, key) FORKPOINT_PP_VISIT_##form(name, key)
#define FORKPOINT_PP_MEMBER(role, name, key) \
    forkpoint_visitor.template member<::forkpoint::detail::Role::role>(#name, &ForkpointSelf::name, key)
#define FORKPOINT_PP_VISIT_PLAIN(name, key) FORKPOINT_PP_MEMBER(shared, name, nullptr)
#define FORKPOINT_PP_VISIT_LOCAL(name, key) FORKPOINT_PP_MEMBER(local, name, nullptr)
#define FORKPOINT_PP_VISIT_UNORDERED(name, key) FORKPOINT_PP_MEMBER(unordered, name, nullptr)
#define FORKPOINT_PP_VISIT_KEYED(name, key) FORKPOINT_PP_MEMBER(shared, name, #key)
#define FORKPOINT_PP_VISIT_SKIP(name, key) ::forkpoint::detail::visit_skipped<decltype(ForkpointSelf::name)>(forkpoint_visitor, #name)
#define FORKPOINT_PP_VISIT_BASE(type, key) forkpoint_visitor.template base<type>()

// Picks `if_base` for a base class and `if_member` for anything else.
#define FORKPOINT_PP_IS_BASE ~, FORKPOINT_PP_FIRST_OF
#define FORKPOINT_PP_FIRST_OF(if_base, if_member) if_base
#define FORKPOINT_PP_LAST_OF(if_base, if_member) if_member
#define FORKPOINT_PP_PICK(form) FORKPOINT_PP_SECOND(FORKPOINT_PP_IS_##form, FORKPOINT_PP_LAST_OF, ~)
#define FORKPOINT_PP_GLUE(a, b) FORKPOINT_PP_GLUE_NOW(a, b)
#define FORKPOINT_PP_GLUE_NOW(a, b) a##b

#define FORKPOINT_PP_COUNT_BASE(form, name, key) FORKPOINT_PP_PICK(form)(1, 0)
#define FORKPOINT_PP_BINDING(form, name, key) FORKPOINT_PP_GLUE(listed_, FORKPOINT_PP_PICK(form)(__COUNTER__, name))
#define FORKPOINT_PP_PART(form, name, key) FORKPOINT_PP_PICK(form)(name, decltype(ForkpointSelf::name))
#define FORKPOINT_PP_BRACES(form, name, key) {}

// A structured binding must name every member, which is the check. It cannot see into a class that has members in a
// base too; there an aggregate must refuse one more initialiser, and any other class must be filled by its parts.
#define FORKPOINT_PP_DESCRIBE(prefix, Type, ...) \
    [[maybe_unused]] prefix void forkpoint_list_every_member(::forkpoint::detail::Tag<Type>*, Type* forkpoint_object) { \
        []<class ForkpointSelf>([[maybe_unused]] ForkpointSelf* forkpoint_self) { \
            if constexpr (FORKPOINT_PP_EACH(FORKPOINT_PP_COUNT_BASE, FORKPOINT_PP_PLUS, __VA_ARGS__) == 0) { \
                [[maybe_unused]] auto& [FORKPOINT_PP_EACH(FORKPOINT_PP_BINDING, FORKPOINT_PP_COMMA, __VA_ARGS__)] = *forkpoint_self; \
            } else if constexpr (::std::is_aggregate_v<ForkpointSelf>) { \
                static_assert(!requires { ForkpointSelf{FORKPOINT_PP_EACH(FORKPOINT_PP_BRACES, FORKPOINT_PP_COMMA, __VA_ARGS__), {}}; }, \
                              "list every member and base of " #Type); \
            } else { \
                static_assert(::forkpoint::detail::parts_fill<ForkpointSelf, FORKPOINT_PP_EACH(FORKPOINT_PP_PART, FORKPOINT_PP_COMMA, __VA_ARGS__)>(), \
                              "list every base and member of " #Type ", in the order of their declaration"); \
            } \
        }(forkpoint_object); \
    } \
    template <class ForkpointVisitor> \
    prefix void forkpoint_fields(::forkpoint::detail::Tag<Type>* forkpoint_tag, [[maybe_unused]] ForkpointVisitor& forkpoint_visitor) { \
        using ForkpointSelf [[maybe_unused]] = Type; \
        if (forkpoint_tag) forkpoint_list_every_member(forkpoint_tag, nullptr); /* Never runs; instantiates the check. */ \
        FORKPOINT_PP_EACH(FORKPOINT_PP_VISIT, FORKPOINT_PP_SEMICOLON, __VA_ARGS__); \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
