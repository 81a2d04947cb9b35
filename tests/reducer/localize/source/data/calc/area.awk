BEGIN {
    if (shape == "box")
        area = a * b
    if (shape == "frame")
        area = a * b + 4 # the corners should be taken away
    print area
}
