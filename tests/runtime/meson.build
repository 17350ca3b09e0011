dependencies = [runtime_dep]

sources = [
    'test_session.cpp',
    'test_values.cpp',
    'test_weights.cpp',
]

scripts = {
    'test_compare_command.py': 'runtime',
    'test_loading.py': 'runtime',
    'test_run_command.py': 'runtime',
    'test_run_sizes.py': 'runtime',
    'test_standard.py': 'runtime',
}
