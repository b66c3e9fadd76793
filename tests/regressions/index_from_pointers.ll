; An address that moves evenly but is made of several pointers has no choice to be split at.
;
;   void f(const i8 *begin, const i32 *in, i32 *restrict out, i64 n) {
;       for (const i8 *p = begin + n; p != begin; p--) *out++ = in[p - begin];
;   }
;
; call: i8[n] i32[n+1] i32[n] n
define void @f(ptr %begin, ptr %in, ptr noalias %out, i64 %n) {
entry:
  %add.ptr = getelementptr inbounds i8, ptr %begin, i64 %n
  br label %for.cond
for.cond:
  %out.addr.0 = phi ptr [ %out, %entry ], [ %incdec.ptr, %for.inc ]
  %p.0 = phi ptr [ %add.ptr, %entry ], [ %incdec.ptr1, %for.inc ]
  %cmp = icmp ne ptr %p.0, %begin
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %sub.ptr.lhs.cast = ptrtoint ptr %p.0 to i64
  %sub.ptr.rhs.cast = ptrtoint ptr %begin to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %arrayidx = getelementptr inbounds i32, ptr %in, i64 %sub.ptr.sub
  %0 = load i32, ptr %arrayidx
  %incdec.ptr = getelementptr inbounds nuw i32, ptr %out.addr.0, i32 1
  store i32 %0, ptr %out.addr.0
  br label %for.inc
for.inc:
  %incdec.ptr1 = getelementptr inbounds i8, ptr %p.0, i32 -1
  br label %for.cond
for.end:
  ret void
}
