#include <exception>
#include <new>

#include "command.hpp"
#include "console.hpp"
#include "interruptions.hpp"
#include "platform.hpp"

namespace onnxio::cli {

// Each is defined in the file of its name.
Command check_command();
Command compare_command();
Command convert_command();
Command diff_command();
Command edit_command();
Command extract_command();
Command infer_shapes_command();
Command inspect_command();
Command merge_command();
Command mobile_command();
Command run_command();
Command simplify_command();
Command tf_command();
Command weights_command();

namespace {

std::vector<Command> all_commands() {
    return {convert_command(),  inspect_command(), check_command(),   diff_command(),  infer_shapes_command(),
            simplify_command(), edit_command(),    extract_command(), merge_command(), mobile_command(),
            run_command(),      compare_command(), weights_command(), tf_command()};
}

Exit run(std::vector<std::string> words) {
    try {
        const Command root{.name = "onnxio",
                           .summary = "Read, convert, check and run ONNX models",
                           .commands = all_commands};
        const Exit status = dispatch(root, std::move(words));
        flush_output();
        return status;
    } catch (const std::bad_alloc&) {
        report(LogLevel::error, "out of memory");
    } catch (const std::exception& error) {
        report(LogLevel::error, error.what());
    }
    return Exit::error;
}

}  // namespace
}  // namespace onnxio::cli

int main(int argc, char** argv) {
    onnxio::cli::prepare_process();
    onnxio::cli::watch_files();
    return static_cast<int>(onnxio::cli::run(onnxio::cli::command_line(argc, argv)));
}
