sources = ['test_json.cpp']
comparisons = ['json', 'json binary']
