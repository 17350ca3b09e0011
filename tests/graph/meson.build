sources = [
    'test_building.cpp',
    'test_check.cpp',
    'test_diff.cpp',
    'test_editing.cpp',
    'test_signatures.cpp',
]
scripts = {'test_commands.py': 'reference', 'test_reference.py': 'reference', 'test_severity.py': 'runtime'}
scripts += {'test_float16.py': 'runtime'}
programs = ['rewrite.cpp']
