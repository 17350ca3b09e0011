sources = [
    'test_numbers.cpp',
]
