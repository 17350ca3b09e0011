scripts = {
    'test_batch.py': 'runtime-1.26',
    'test_cost.py': 'runtime-1.26',
    'test_deploying.py': 'runtime-1.26',
    'test_edit.py': 'runtime-1.26',
    'test_frame.py': 'system',
    'test_inspect.py': 'reference',
    'test_look.py': 'system',
    'test_merge.py': 'runtime-1.26',
}
