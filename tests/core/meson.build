sources = [
    'test_errors.cpp',
    'test_numbers.cpp',
    'test_values.cpp',
]
