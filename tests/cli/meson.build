scripts = {
}
