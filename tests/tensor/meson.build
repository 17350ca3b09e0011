sources = [
    'test_type_text.cpp',
]
