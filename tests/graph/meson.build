sources = [
    'test_editing.cpp',
]
