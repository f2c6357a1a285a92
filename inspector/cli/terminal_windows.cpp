#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <array>
#include <cstdlib>

#include "inspector/cli/terminal.hpp"

namespace forkpoint::cli {
namespace {

/// The console outlives the process, so it gets these back.
UINT code_page_before = 0;
std::array<DWORD, 2> modes_before{};

HANDLE console_of(std::FILE* stream) {
    return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

void restore_console() {
    std::fflush(nullptr);
    if (code_page_before != 0) SetConsoleOutputCP(code_page_before);
    if (modes_before[1] != 0) SetConsoleMode(console_of(stderr), modes_before[1]);
    if (modes_before[0] != 0) SetConsoleMode(console_of(stdout), modes_before[0]);
}

}  // namespace

void prepare_terminal() {
    std::atexit(restore_console);
    code_page_before = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    for (std::FILE* stream : {stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);
        // Without a buffer a console gets each byte alone, and shows no letter that has several.
        std::setvbuf(stream, nullptr, _IOFBF, 1 << 16);
        DWORD& mode = modes_before[stream == stdout ? 0 : 1];
        if (GetConsoleMode(console_of(stream), &mode) != 0)
            SetConsoleMode(console_of(stream), mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

// The C library's isatty() would take NUL for a terminal.
bool takes_escapes(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(console_of(stream), &mode) != 0 && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_columns() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (GetConsoleScreenBufferInfo(console_of(stdout), &screen) == 0) return 0;
    return static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left) + 1;
}

void end_by_signal(int /*signal*/) {
    restore_console();
    std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

}  // namespace forkpoint::cli
