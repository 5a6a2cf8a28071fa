// The file describes no struct, buffer or parameter.
