sources = [
    'test_simplify.cpp',
]
scripts = {
    'test_same_results.py': 'runtime-1.26',
    'test_fusions.py': 'runtime-1.26',
    'test_command.py': 'runtime-1.26',
}
