sources = [
    'test_analyze.cpp',
]
scripts = {
    'test_checker.py': 'runtime-1.26',
    'test_command.py': 'system',
}
