#include <windows.h>
// It needs the one above.
#include <psapi.h>

#include <algorithm>

#include "formats/base/windows_image.hpp"
#include "recorder/platform/modules.hpp"

namespace forkpoint::detail {
namespace {

constexpr std::size_t most_modules = 2048;
constexpr std::size_t longest_module_path = 32768;

ByteView image_of(HMODULE module) {
    MODULEINFO info{};
    GetModuleInformation(GetCurrentProcess(), module, &info, sizeof info);
    return {static_cast<const std::byte*>(info.lpBaseOfDll), info.SizeOfImage};
}

bool lies_in(ByteView image, const void* start, std::size_t size) {
    const std::uintptr_t at = reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(image.data());
    return at < image.size() && size <= image.size() - at;
}

}  // namespace

bool lies_in_executable(ByteView bytes) {
    static const ByteView executable = image_of(GetModuleHandleW(nullptr));
    return !bytes.empty() && lies_in(executable, bytes.data(), bytes.size());
}

std::vector<Module> loaded_modules(const void* address) {
    std::vector<HMODULE> handles(most_modules);
    DWORD bytes = 0;
    EnumProcessModules(GetCurrentProcess(), handles.data(), most_modules * sizeof(HMODULE), &bytes);
    handles.resize(std::min(bytes / sizeof(HMODULE), most_modules));

    std::vector<Module> modules;
    std::wstring path(longest_module_path, L'\0');
    for (HMODULE listed : handles) {
        // A reference of our own, as another thread may unload it.
        HMODULE held = nullptr;
        if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<LPCWSTR>(listed), &held) == 0)
            continue;
        const ByteView image = image_of(held);
        const DWORD length = GetModuleFileNameW(held, path.data(), longest_module_path);
        modules.push_back({path.substr(0, length), formats::loaded_image_id(image), lies_in(image, address, 1)});
        FreeLibrary(held);
    }
    return modules;
}

}  // namespace forkpoint::detail
