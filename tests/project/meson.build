scripts = {
    'test_amalgamate.py': 'system',
    'test_bounds.py': 'system',
    'test_docs.py': 'system',
    'test_include_order.py': 'system',
    'test_manners.py': 'system',
    'test_neighbours.py': 'system',
    'test_promise.py': 'system',
    'test_ways_in.py': 'system',
}
programs = ['expand.cpp']
