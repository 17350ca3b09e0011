# Here support.program() also finds every program of examples/.
scripts = {
}
