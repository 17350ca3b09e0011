sources = [
    'test_text.cpp',
]
