#if defined(FORKPOINT_SANITIZED)
/// The tests allocate much and fork often, so deep stacks of allocations and a large quarantine slow them down.
extern "C" const char* __asan_default_options() {
    return "malloc_context_size=3:quarantine_size_mb=32";
}
#endif
