sources = ['test_textproto.cpp']
comparisons = ['textproto', 'textproto binary', 'binary text']
