sources = [
]
