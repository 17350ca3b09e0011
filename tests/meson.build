# Each folder's meson.build only fills in lists, any of which it may leave out:
#
#   sources = ['test_a.cpp']              doctest files, linked into one program, tests/test_FOLDER
#   scripts = {'test_b.py': 'reference'}  unittest files, each with the environment whose Python runs it:
#                                         one that tools/setup makes, or 'system'
#   programs = ['dump.cpp']               C++ helpers, which a script finds with support.program("dump")
#   dependencies = [runtime_dep]          more that the C++ needs; without it the folder is skipped
folders = [
    'core',
    'schema',
    'tensor',
    'codec',
    'codec/protobuf',
    'codec/json',
    'codec/textproto',
    'codec/onnxtxt',
    'io',
    'weights',
    'ops',
    'graph',
    'graph/shapes',
    'graph/simplify',
    'ir',
    'opsets',
    'mobile',
    'tensorflow',
    'runtime',
    'compat',
    'cli',
    'examples',
    'project',
]

doctest_dep = []
if not cpp.has_header('doctest/doctest.h')
    doctest_dep = dependency('doctest', required: wanted['tests'], include_type: 'system')
    if not doctest_dep.found()
        subdir_done()
    endif
endif

test_args = ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-DDOCTEST_CONFIG_USE_STD_HEADERS']
if get_option('cpp_eh') == 'none'
    test_args += '-DDOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS'
endif
test_dep = declare_dependency(
    compile_args: test_args,
    include_directories: '.',
    dependencies: [compiled_dep, doctest_dep],
)

# Optimising a test costs more time than it saves. The codecs and the command keep the build's own level.
unoptimised = ['optimization=0']
doctest_main = static_library('main', 'support/main.cpp', dependencies: test_dep, override_options: unoptimised)

# Every script may use this helper, through support/library.py.
serve = executable('serve', 'support/serve.cpp', dependencies: test_dep, override_options: unoptimised)

python = find_program('python3', native: true)
launch = files('support/launch.py')
timeout = 1800

known_leaks = meson.current_source_dir() / 'support/known_leaks.txt'
settings = {
    'ONNXIO_SOURCE_DIR': meson.project_source_root(),
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(known_leaks),
}
script_settings = settings + {
    'CXX': ' '.join(cpp.cmd_array()),
    'ONNXIO_RUNTIME_INCLUDE': get_variable('runtime_include', ''),
}
if is_variable('command')
    script_settings += {'ONNXIO_COMMAND': command.full_path()}
endif

# The project tests install this build, if it has all the parts and a plain program can link them.
installed = []
if is_variable('command') and install_compiled and get_option('b_sanitize') == 'none'
    installed = [command, compiled, compat]
    script_settings += {'ONNXIO_BUILD_DIR': meson.project_build_root()}
endif

joined = []
foreach folder : folders
    sources = []
    scripts = {}
    programs = []
    dependencies = []
    helpers = {'serve': serve}
    subdir(folder)
    name = folder.underscorify()

    buildable = true
    foreach dependency : dependencies
        buildable = buildable and dependency.found()
    endforeach
    if not buildable
        if not meson.is_cross_build()
            test(name, python, args: [launch, '--skip', 'a library that these tests need was not found'])
        endif
        continue
    endif

    paths = []
    foreach source : sources
        paths += files(folder / source)
    endforeach
    if get_option('join_tests') and dependencies.length() == 0
        joined += paths
    elif paths.length() > 0
        program = executable(
            'test_' + name,
            paths,
            link_with: doctest_main,
            dependencies: [test_dep, dependencies],
            override_options: unoptimised,
        )
        test(name, program, env: settings, suite: 'unit', timeout: timeout)
    endif

    # Python starts the programs itself, so they have to be this machine's own.
    if meson.is_cross_build()
        continue
    endif

    foreach source : programs
        helpers += {
            fs.stem(source): executable(
                name + '_' + fs.stem(source),
                folder / source,
                dependencies: [test_dep, dependencies],
                override_options: unoptimised,
            ),
        }
    endforeach
    env = environment(script_settings)
    needed = [get_variable('command', []), folder == 'project' ? installed : []]
    foreach helper, program : helpers + (folder == 'examples' ? get_variable('examples', {}) : {})
        env.set('ONNXIO_PROGRAM_' + helper, program.full_path())
        needed += program
    endforeach

    foreach script, home : scripts
        test(
            name + '_' + fs.stem(script).replace('test_', ''),
            python,
            args: [launch, home, '-m', 'unittest', '-v', fs.stem(script)],
            workdir: meson.current_source_dir() / folder,
            env: env,
            depends: needed,
            suite: folder in ['cli', 'project'] ? folder : 'script',
            priority: folder == 'project' ? 1 : 0,  # the longest start first
            timeout: timeout,
        )
    endforeach
endforeach

if joined.length() > 0
    source = custom_target(
        input: joined,
        output: 'joined.cpp',
        command: [python, files('support/join.py'), '@INPUT@'],
        capture: true,
    )
    program = executable(
        'test_joined',
        source,
        link_with: doctest_main,
        dependencies: test_dep,
        override_options: unoptimised,
    )
    test('joined', program, env: settings, suite: 'unit', priority: 1, timeout: timeout)
endif
