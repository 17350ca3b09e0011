# Here support.program() also finds every program of examples/.
scripts = {
    'test_fuse_pattern.py': 'runtime',
    'test_mnist.py': 'runtime',
    'test_run_model.py': 'system',
    'test_to_float16.py': 'reference',
}
