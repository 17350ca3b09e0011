sources = [
    'test_tensor.cpp',
    'test_type_text.cpp',
]
programs = ['recode.cpp']
scripts = {'test_element_types.py': 'reference'}
