scripts = {
    'test_frame.py': 'system',
    'test_inspect.py': 'reference',
}
