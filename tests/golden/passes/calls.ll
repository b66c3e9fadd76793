; A helper is inlined, which shows that the function it is given is a square root.
; golden: inline.diff library-calls.diff

declare float @sqrtf(float)

define internal float @apply(ptr %function, float %x) {
entry:
  %y = call float %function(float %x) nounwind willreturn memory(none)
  ret float %y
}

define float @f(float %x) {
entry:
  %root = call float @apply(ptr @sqrtf, float %x)
  ret float %root
}
