sources = [
    'test_npy.cpp',
]
