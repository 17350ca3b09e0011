sources = [
    'test_derived.cpp',
    'test_external_load.cpp',
    'test_external_save.cpp',
    'test_files.cpp',
    'test_formats.cpp',
    'test_limits.cpp',
    'test_npy.cpp',
    'test_safe_saves.cpp',
]
scripts = {
    'test_convert.py': 'reference',
    'test_json_setting.py': 'system',
    'test_layouts.py': 'reference',
    'test_safe_convert.py': 'reference',
}

# They stand in front of the C library's functions, which takes an ELF linker.
if host_machine.system() == 'linux'
    programs = ['faulty_save.cpp', 'no_threads.cpp']
    scripts += {'test_faults.py': 'reference'}
endif
