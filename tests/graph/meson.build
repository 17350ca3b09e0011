sources = [
    'test_building.cpp',
    'test_check.cpp',
    'test_diff.cpp',
    'test_editing.cpp',
]
scripts = {'test_commands.py': 'reference', 'test_reference.py': 'reference'}
programs = ['rewrite.cpp']
