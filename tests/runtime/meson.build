dependencies = [runtime_dep]

sources = [
]
