// Uses the API as an engine would: from several threads, with options, callbacks, constructors and exceptions.
#include <vplan.h>

#include <atomic>
#include <cstdint>
#include <iostream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

const std::string TEXT = R"(
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @loaded, ptr null }]
    declare void @count_load()
    declare void @overflow(i64)
    define internal void @loaded() { call void @count_load()  ret void }
    define void @double(ptr %numbers, i64 %count) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %fits ]
      %at = getelementptr inbounds i32, ptr %numbers, i64 %i
      %number = load i32, ptr %at
      %is_large = icmp ugt i32 %number, 1000
      br i1 %is_large, label %large, label %fits
    fits:
      %twice = shl i32 %number, 1
      store i32 %twice, ptr %at
      %next = add nuw i64 %i, 1
      %done = icmp eq i64 %next, %count
      br i1 %done, label %exit, label %loop
    large:
      call void @overflow(i64 %i)
      unreachable
    exit:
      ret void
    })";

struct Free {
    void operator()(void *handle) const { vplan_free(handle); }
};

template <typename T> std::unique_ptr<T, Free> own(T *handle) {
    if (!handle) throw std::runtime_error(vplan_last_error());
    return std::unique_ptr<T, Free>(handle);
}

std::atomic<int> loads, right;

void count_load() { loads++; }

void overflow(int64_t row) { throw row; }

void query(const vplan_compiler *compiler, const vplan_module *module) {
    auto code = own(vplan_compile(compiler, module));
    auto run = reinterpret_cast<void (*)(int32_t *, int64_t)>(vplan_lookup(code.get(), "double"));
    std::vector<int32_t> numbers(700);
    std::iota(numbers.begin(), numbers.end(), 0);
    run(numbers.data(), numbers.size());
    try {
        run(numbers.data(), numbers.size());
    } catch (int64_t row) {
        bool is_forced = std::string(vplan_report(code.get())).find("\"vf\": 4,\n      \"uf\": 2") != std::string::npos;
        bool has_no_error = *vplan_last_error() == 0;
        right += row == 501 && numbers[500] == 2000 && numbers[501] == 1002 && is_forced && has_no_error;
    }
}

} // namespace

int main() {
    auto compiler = own(vplan_compiler_new());
    auto module = own(vplan_parse(TEXT.data(), TEXT.size(), nullptr));
    vplan_set_option(compiler.get(), "vf", "4");
    vplan_set_option(compiler.get(), "uf", "2");
    vplan_set_option(compiler.get(), "uf", "this error is the main thread's alone");
    vplan_bind(compiler.get(), "count_load", reinterpret_cast<void *>(count_load));
    vplan_bind(compiler.get(), "overflow", reinterpret_cast<void *>(overflow));
    std::vector<std::thread> threads;
    for (int thread = 0; thread < 4; thread++) {
        threads.emplace_back([&] {
            for (int round = 0; round < 25; round++) query(compiler.get(), module.get());
        });
    }
    for (auto &thread : threads) thread.join();
    std::cout << loads << " loaded, " << right << " right\n";
}
