#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>  // Before the other Windows headers, which rely on it.

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "support/platform.hpp"

namespace interopbench::harness::platform {
namespace {

std::atomic<int> caught_signal = 0;

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

std::string narrow(std::wstring_view text) { return to_text(std::filesystem::path(text)); }

struct Pipe {
  Handle reader;
  Handle writer;
};

Pipe make_pipe() {
  HANDLE reader = nullptr;
  HANDLE writer = nullptr;
  // Large enough for most replies, so that a child does not wait for the next poll.
  check(CreatePipe(&reader, &writer, nullptr, 1 << 20));
  return {Handle(reader), Handle(writer)};
}

HANDLE inherited(const Handle& handle) {
  check(SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  return handle.get();
}

std::string read_ready(const Handle& pipe) {
  DWORD count = 0;
  if (!PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &count, nullptr) || count == 0) return {};
  std::string text(count, '\0');
  if (!ReadFile(pipe.get(), text.data(), count, &count, nullptr)) return {};
  text.resize(count);
  return text;
}

/// Windows kills the job's processes when its last handle closes, as it does when we die.
Handle make_job() {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  check(job != nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  check(SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits));
  return job;
}

Handle create_file(const std::filesystem::path& path) {
  HANDLE file =
      CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

std::string registry_text(const wchar_t* key, const wchar_t* name) {
  std::array<wchar_t, 256> text{};
  DWORD bytes = sizeof text;
  const auto status =
      RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &bytes);
  return status == ERROR_SUCCESS ? narrow(text.data()) : "unknown";
}

BOOL WINAPI note_stop(DWORD event) {
  caught_signal = event == CTRL_C_EVENT ? SIGINT : SIGTERM;
  return TRUE;
}

}  // namespace

struct Child::State {
  Handle job = make_job();
  Handle process;
  Handle in;
  Handle out;
  Handle err;
};

Child::Child(const std::filesystem::path& program, const std::string& argument)
    : state_(std::make_unique<State>()) {
  Pipe in = make_pipe();
  Pipe out = make_pipe();
  Pipe err = make_pipe();
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = inherited(in.reader);
  startup.hStdOutput = inherited(out.writer);
  startup.hStdError = inherited(err.writer);
  std::wstring command = L"\"" + program.wstring() + L"\" " + to_path(argument).wstring();
  // The child inherits this: a missing DLL then ends it, where a dialog would leave it waiting.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  PROCESS_INFORMATION started{};
  check(CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE,
                       CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &startup, &started));
  state_->process.reset(started.hProcess);
  const Handle thread(started.hThread);
  if (!AssignProcessToJobObject(state_->job.get(), started.hProcess)) {
    const DWORD error = GetLastError();
    TerminateProcess(started.hProcess, 1);
    throw std::system_error(static_cast<int>(error), std::system_category());
  }
  ResumeThread(thread.get());
  state_->in = std::move(in.writer);
  state_->out = std::move(out.reader);
  state_->err = std::move(err.reader);
}

Child::~Child() { end(); }

void Child::write(std::string_view text) {
  DWORD written = 0;
  WriteFile(state_->in.get(), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

Child::Output Child::read(std::chrono::milliseconds patience) {
  // Anonymous pipes cannot be waited on, so they are polled.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (DWORD wait = 0;; wait = 5) {
    const bool exited = WaitForSingleObject(state_->process.get(), wait) == WAIT_OBJECT_0;
    Output output{read_ready(state_->out), read_ready(state_->err), false};
    if (!output.out.empty() || !output.err.empty()) return output;
    if (exited || std::chrono::steady_clock::now() >= deadline) return {{}, {}, exited};
  }
}

void Child::close_input() { state_->in.reset(); }

std::string Child::end() {
  TerminateJobObject(state_->job.get(), 1);
  // A process inside a hung kernel driver cannot die, and must not take the run with it.
  DWORD code = 0;
  if (WaitForSingleObject(state_->process.get(), 10'000) != WAIT_OBJECT_0 ||
      !GetExitCodeProcess(state_->process.get(), &code)) {
    return "no exit status";
  }
  constexpr DWORD dll_not_found = 0xC0000135;
  if (code == dll_not_found) return "a DLL that it needs is missing";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), code > 0xFFFF ? "exception 0x%lX" : "exit status %lu", code);
  return text.data();
}

File take_standard_output() {
  const int copy = _dup(_fileno(stdout));
  File file(copy < 0 ? nullptr : _fdopen(copy, "wb"));
  if (!file || _setmode(copy, _O_BINARY) < 0 || _dup2(_fileno(stderr), _fileno(stdout)) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
  return file;
}

void catch_stop_signals() { SetConsoleCtrlHandler(note_stop, TRUE); }

int stop_signal() { return caught_signal; }

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = draft_beside(path);
  Handle file = create_file(draft);
  check(file != nullptr);
  try {
    for (DWORD written = 0; !content.empty(); content.remove_prefix(written)) {
      const auto count = static_cast<DWORD>(std::min<std::size_t>(content.size(), 1 << 30));
      check(WriteFile(file.get(), content.data(), count, &written, nullptr));
    }
    check(FlushFileBuffers(file.get()));
    file.reset();
    // A virus scanner or an editor holds the old file for a moment after each change.
    for (int tries = 0;
         !MoveFileExW(draft.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
         ++tries) {
      check(tries < 10);
      Sleep(50);
    }
  } catch (const std::system_error&) {
    file.reset();
    DeleteFileW(draft.c_str());
    throw;
  }
}

bool create_new_file(const std::filesystem::path& path) {
  const Handle file = create_file(path);
  check(file != nullptr || GetLastError() == ERROR_FILE_EXISTS);
  return file != nullptr;
}

struct NameLock::State {
  Handle mutex;
};

NameLock::NameLock(const std::filesystem::path& path) {
  std::wstring name = path.wstring();
  CharLowerW(name.data());
  name = L"Global\\interopbench-" + std::to_wstring(std::hash<std::wstring>()(name));
  Handle mutex(CreateMutexW(nullptr, FALSE, name.c_str()));
  // Another user's claim cannot even be opened.
  if (GetLastError() == (mutex ? ERROR_ALREADY_EXISTS : ERROR_ACCESS_DENIED)) return;
  state_ = std::make_unique<State>(State{std::move(mutex)});
}

NameLock::~NameLock() = default;

CpuTimes read_cpu_times() {
  const auto seconds = [](FILETIME time) {
    return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) / 1e7;
  };
  FILETIME idle{};
  FILETIME kernel{};  // It includes the idle time.
  FILETIME user{};
  FILETIME unused{};
  FILETIME own_kernel{};
  FILETIME own_user{};
  if (!GetSystemTimes(&idle, &kernel, &user) ||
      !GetProcessTimes(GetCurrentProcess(), &unused, &unused, &own_kernel, &own_user))
    return {};
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return {seconds(kernel) + seconds(user) - seconds(idle), seconds(own_kernel) + seconds(own_user),
          system.dwNumberOfProcessors};
}

std::uint64_t count_throttlings() { return 0; }

std::uint64_t count_handles() {
  DWORD count = 0;
  check(GetProcessHandleCount(GetCurrentProcess(), &count));
  return count;
}

std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  // main's own are in the ANSI code page, which cannot name every file.
  int count = 0;
  const auto release = [](wchar_t** words) { LocalFree(static_cast<void*>(words)); };
  const std::unique_ptr<wchar_t*, decltype(release)> words(CommandLineToArgvW(GetCommandLineW(), &count));
  check(words != nullptr);
  std::vector<std::string> texts(static_cast<std::size_t>(count));
  std::transform(words.get(), words.get() + count, texts.begin(), narrow);
  return texts;
}

std::optional<std::string> variable(const std::string& name) {
  std::wstring value(32'768, L'\0');
  SetLastError(ERROR_SUCCESS);
  value.resize(
      GetEnvironmentVariableW(to_path(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
  if (value.empty() && GetLastError() == ERROR_ENVVAR_NOT_FOUND) return {};
  return narrow(value);
}

std::filesystem::path own_executable() {
  std::wstring path(32'768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  check(!path.empty());
  return path;
}

void become(const std::filesystem::path& /*program*/, const std::vector<std::string>& /*arguments*/) {
  throw std::system_error(std::make_error_code(std::errc::function_not_supported));
}

std::size_t terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &console)) return 0;
  return static_cast<std::size_t>(console.srWindow.Right - console.srWindow.Left) + 1;
}

Host describe_host() {
  Host host;
  host.os = "Windows build " +
            registry_text(LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", L"CurrentBuildNumber");
  host.wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
  if (host.wine) host.os += " (Wine)";
  host.cpu = registry_text(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString");
  host.remote = GetSystemMetrics(SM_REMOTESESSION) != 0;
  return host;
}

// MinGW has no d3dkmthk.h, so the calls' arguments are declared here.
std::optional<bool> has_hardware_scheduling(const std::array<std::uint8_t, 8>& luid) {
  const Library gdi = load_system_library("gdi32.dll");
  const auto call = [&gdi](const char* name, void* arguments) {
    const auto function = reinterpret_cast<LONG(WINAPI*)(void*)>(gdi ? find_symbol(gdi, name) : nullptr);
    return function != nullptr && function(arguments) == 0;
  };
  struct {
    std::array<std::uint8_t, 8> luid;
    UINT handle;
  } adapter{luid, 0};
  if (!call("D3DKMTOpenAdapterFromLuid", &adapter)) return {};
  constexpr UINT wddm_2_7_caps = 70;
  constexpr UINT scheduling_enabled = 1U << 1;
  UINT caps = 0;
  struct {
    UINT handle;
    UINT kind;
    void* answer;
    UINT answer_bytes;
  } query{adapter.handle, wddm_2_7_caps, &caps, sizeof caps};
  const bool answered = call("D3DKMTQueryAdapterInfo", &query);
  call("D3DKMTCloseAdapter", &adapter.handle);
  return answered ? std::optional((caps & scheduling_enabled) != 0) : std::nullopt;
}

void LibraryCloser::operator()(void* library) const { FreeLibrary(static_cast<HMODULE>(library)); }

Library load_system_library(const char* name) {
  return Library(LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32));
}

Symbol find_symbol(const Library& library, const char* name) {
  return reinterpret_cast<Symbol>(GetProcAddress(static_cast<HMODULE>(library.get()), name));
}

}  // namespace interopbench::harness::platform
