// Turns the commands' descriptions into a CLI11 parser.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "onnxio/core/version.hpp"

namespace onnxio::cli {
namespace {

using detail::concat;
using detail::quote;

/// Later versions of CLI11 drop "Usage:" and write headings in capitals. This keeps one help for all.
class HelpFormatter : public CLI::Formatter {
public:
    HelpFormatter() {
        label("SUBCOMMAND", "COMMAND");
        label("Positionals", "Arguments");
        label("POSITIONALS", "Arguments");
    }

    std::string make_description(const CLI::App* /*app*/) const override { return ""; }

    std::string make_usage(const CLI::App* app, std::string name) const override {
        const std::string usage = Formatter::make_usage(app, name);
        const std::size_t start = usage.find(name);
        const std::string line = usage.substr(start, usage.find('\n', start) - start);
        return concat(app->get_description(), "\nUsage: ", line, '\n');
    }
};

std::vector<Command> commands_of(const Command& command) {
    return command.commands != nullptr ? command.commands() : std::vector<Command>();
}

std::vector<Parameter> parameters_of(const Command& command) {
    std::vector<Parameter> all = command.parameters;
    for (const Parameter& parameter : command.parameters) {
        if (parameter.companions != nullptr) {
            const std::vector<Parameter> more = parameter.companions();
            all.insert(all.end(), more.begin(), more.end());
        }
    }
    return all;
}

void declare(CLI::App& app, const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::flag) {
        app.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
        return;
    }
    const std::string note = parameter.fallback.empty() ? "" : concat(" (default: ", parameter.fallback, ')');
    CLI::Option* added = app.add_option(parameter.name)->description(parameter.help + note);
    if (parameter.kind == Parameter::Kind::positional) {
        added->required()->option_text(" ");
    } else if (parameter.kind == Parameter::Kind::repeatable) {
        added->take_all()->option_text(parameter.placeholder + " ...");
    } else {
        added->take_last()->option_text(parameter.placeholder);
    }
}

void declare(CLI::App& app, const Command& command) {
    app.allow_windows_style_options(false);
    app.set_help_flag("-h,--help", "Print this help");
    for (const Parameter& parameter : parameters_of(command)) {
        declare(app, parameter);
    }
    app.add_flag("-q,--quiet")->description("Report errors only");
    app.add_flag("-v,--verbose")->description("Report more; twice for debugging");
    for (const Command& inner : commands_of(command)) {
        declare(*app.add_subcommand(inner.name, inner.summary)->group("Commands"), inner);
    }
    // A group keeps the words that it does not know, to suggest what was meant.
    app.allow_extras(command.run == nullptr);
    app.require_subcommand(0, 1);
}

void collect(const CLI::App& app, const Parameter& parameter, Arguments& arguments) {
    const std::vector<std::string>& values = app.get_option(parameter.name)->results();
    if (values.empty()) {
        if (!parameter.fallback.empty()) {
            arguments.given[parameter.name] = {parameter.fallback};
        }
        return;
    }
    if (!parameter.excluded.empty() && app.count(parameter.excluded) != 0) {
        fail(concat(parameter.name, " and ", parameter.excluded, " cannot be used together"));
    }
    const std::vector<std::string>& choices = parameter.choices;
    if (!choices.empty() && std::find(choices.begin(), choices.end(), values.back()) == choices.end()) {
        fail(concat(parameter.name, " takes one of ", detail::join(choices, ", "), ", not ",
                    quote(values.back())));
    }
    arguments.given[parameter.name] = values;
}

/// -q and -v count before and after the name of a command.
LogLevel log_level(const CLI::App& innermost) {
    std::size_t verbosity = 0;
    for (const CLI::App* app = &innermost; app != nullptr; app = app->get_parent()) {
        if (app->count("--quiet") != 0) {
            return LogLevel::error;
        }
        verbosity += app->count("--verbose");
    }
    constexpr LogLevel levels[] = {LogLevel::warning, LogLevel::info, LogLevel::debug};
    return levels[(std::min)(verbosity, std::size(levels) - 1)];
}

/// "onnxio tf inspect".
std::string full_name(const CLI::App& app) {
    const CLI::App* parent = app.get_parent();
    return parent == nullptr ? app.get_name() : concat(full_name(*parent), ' ', app.get_name());
}

[[noreturn]] void fail_with_hint(const CLI::App& app, std::string_view cause) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (!chosen.empty()) {
        fail_with_hint(*chosen.front(), cause);
    }
    fail(concat(cause, " (see '", full_name(app), " --help')"));
}

void refuse_unknown_word(const CLI::App& group, const std::vector<Command>& commands) {
    const std::vector<std::string> unknown = group.remaining();
    if (unknown.empty()) {
        return;
    }
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        names.push_back(command.name);
    }
    const std::string& word = unknown.front();
    fail_with_hint(group, word.starts_with('-')
                              ? concat("there is no option ", quote(word), " before the command")
                              : concat("there is no command ", quote(word), detail::suggestion(word, names)));
}

Exit run(const CLI::App& app, const Command& command) {
    if (command.run != nullptr) {
        Arguments arguments{.log = Log(report, log_level(app))};
        for (const Parameter& parameter : parameters_of(command)) {
            collect(app, parameter, arguments);
        }
        return command.run(arguments);
    }
    const std::vector<Command> commands = commands_of(command);
    refuse_unknown_word(app, commands);
    for (const Command& inner : commands) {
        if (app.got_subcommand(inner.name)) {
            return run(*app.get_subcommand(inner.name), inner);
        }
    }
    print_message(app.help(app.get_parent() != nullptr ? full_name(*app.get_parent()) : ""));
    return Exit::error;
}

}  // namespace

Exit dispatch(const Command& root, std::vector<std::string> words) {
    CLI::App app(root.summary, root.name);
    app.formatter(std::make_shared<HelpFormatter>());
    app.option_defaults()->group("Options");
    declare(app, root);
    app.set_version_flag("--version", ONNXIO_VERSION, "Print the version");
    try {
        std::reverse(words.begin(), words.end());  // CLI11 takes its words from the back.
        app.parse(words);
    } catch (const CLI::CallForVersion&) {
        print("onnxio " ONNXIO_VERSION "\n");
        return Exit::success;
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return Exit::success;
    } catch (const CLI::ParseError& error) {
        fail_with_hint(app, error.what());
    }
    return run(app, root);
}

}  // namespace onnxio::cli
