sources = [
    'test_check.cpp',
    'test_diff.cpp',
    'test_editing.cpp',
    'test_rewriting.cpp',
]
