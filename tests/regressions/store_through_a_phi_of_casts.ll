; The casts fold away while the phi still names them. The store through the phi must count against the second load.
; call: i32[n+1]=0..9 i32[n+1]=0..9 n
define i32 @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %first = bitcast ptr %a to ptr
  %before = load i32, ptr %a
  %is_long = icmp sgt i64 %n, 8
  br i1 %is_long, label %other, label %join
other:
  %second = bitcast ptr %b to ptr
  store i32 1, ptr %b
  br label %join
join:
  %chosen = phi ptr [ %first, %entry ], [ %second, %other ]
  store i32 77, ptr %chosen
  %after = load i32, ptr %a
  %sum = add i32 %before, %after
  ret i32 %sum
}
