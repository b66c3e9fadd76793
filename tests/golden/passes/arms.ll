; Both arms load from one address and store to another; without those accesses they are flattened.
; golden: hoist-arm-loads.diff sink-arm-stores.diff flatten.diff

define void @f(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %qi = getelementptr inbounds i32, ptr %q, i64 %i
  %odd = trunc i64 %i to i1
  br i1 %odd, label %then, label %else
then:
  %a = load i32, ptr %qi
  %sum = add i32 %a, 7
  store i32 %sum, ptr %pi
  br label %join
else:
  %b = load i32, ptr %qi
  %product = mul i32 %b, 3
  store i32 %product, ptr %pi
  br label %join
join:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
