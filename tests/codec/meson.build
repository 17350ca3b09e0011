sources = [
    'test_text.cpp',
]
programs = ['convert_in_locale.cpp']
scripts = {
    'test_reference.py': 'reference',
    'test_saved_files.py': 'system',
    'test_spelling.py': 'reference',
}
