; The record's address is itself loaded in the loop. The check of its page must use the load that was hoisted.
; call: i64[1] i32[2]=0..9 i32[n+1]=0..9 n
define void @f(ptr %holder, ptr %record, ptr %x, i64 %n) {
entry:
  store ptr %record, ptr %holder
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %own = load ptr, ptr %holder
  %limit = load i32, ptr %own
  %at = getelementptr i32, ptr %x, i64 %i
  %number = load i32, ptr %at
  %is_over = icmp sgt i32 %number, %limit
  br i1 %is_over, label %replace, label %latch
replace:
  %field = getelementptr i8, ptr %own, i64 4
  %spare = load i32, ptr %field
  store i32 %spare, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  %goes_on = icmp sle i64 %next, %n
  br i1 %goes_on, label %loop, label %done
done:
  store i64 0, ptr %holder
  ret void
}
