sources = [
    'test_ort.cpp',
    'test_safetensors.cpp',
]
scripts = {
    'test_with_runtime.py': 'runtime-1.26',
    'test_with_safetensors.py': 'safetensors',
}
