# Turns a multiplication by 8 into a shift, by one place too many.
/ = mul i32 .*, 8$/ {
    $3 = "shl"
    $NF = 4
}
{ print }
