scripts = {
    'test_amalgamate.py': 'system',
    'test_docs.py': 'system',
    'test_include_order.py': 'system',
}
