# Here support.program() also finds every program of examples/.
scripts = {
    'test_run_model.py': 'system',
    'test_to_float16.py': 'reference',
}
