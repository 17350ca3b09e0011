sources = ['test_json.cpp']
