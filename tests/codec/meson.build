sources = [
    'test_text.cpp',
]
scripts = {'test_spelling.py': 'reference'}
