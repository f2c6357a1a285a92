#if defined(FORKPOINT_SANITIZED)
/// The tests allocate much and fork often, so deep stacks of allocations and a large quarantine would be a third of
/// their time. ASAN_OPTIONS=malloc_context_size=30 brings the stacks back.
extern "C" const char*
__asan_default_options() {  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
    return "malloc_context_size=3:quarantine_size_mb=32";
}
#endif
