; Pointers as counters.
;   while (a != end) *out++ = *a++ * 3;
; golden: v3.plan

define void @pointer_walk(ptr noalias %out, ptr noalias %a, ptr %end) {
entry:
  %cmp.not4 = icmp eq ptr %a, %end
  br i1 %cmp.not4, label %while.end, label %while.body

while.body:
  %out.addr.06 = phi ptr [ %incdec.ptr2, %while.body ], [ %out, %entry ]
  %a.addr.05 = phi ptr [ %incdec.ptr, %while.body ], [ %a, %entry ]
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %a.addr.05, i64 2
  %0 = load i16, ptr %a.addr.05, align 2
  %mul = mul i16 %0, 3
  %incdec.ptr2 = getelementptr inbounds nuw i8, ptr %out.addr.06, i64 2
  store i16 %mul, ptr %out.addr.06, align 2
  %cmp.not = icmp eq ptr %incdec.ptr, %end
  br i1 %cmp.not, label %while.end, label %while.body

while.end:
  ret void
}
