struct maths::detail::Both<maths::Polynomial<vector<float, 2>, 3>, vector<int, 3> > { // 60 bytes in a cbuffer
    maths::Polynomial<vector<float, 2>, 3> first;   // offset    0, size   40, used
    int3 second;                                    // offset   48, size   12, used
};

struct maths::Polynomial<vector<float, 2>, 3> {     // 40 bytes in a cbuffer
    float2 coefficients[3];                         // offset    0, size   40, stride 16, used
};

struct maths::detail::Both<vector<float, 2>, maths::Polynomial<unsigned int, 2> > { // 16 bytes in a structured buffer
    float2 first;                                   // offset    0, size    8
    maths::Polynomial<unsigned int, 2> second;      // offset    8, size    8
};

struct maths::Polynomial<unsigned int, 2> {         // 8 bytes in a structured buffer
    uint coefficients[2];                           // offset    0, size    8, stride 4
};

ConstantBuffer<maths::detail::Both<maths::Polynomial<vector<float, 2>, 3>, vector<int, 3> >> settings : register(b0); // 60 bytes

RWStructuredBuffer<maths::detail::Both<vector<float, 2>, maths::Polynomial<unsigned int, 2> >> results : register(u0); // stride 16
